import { chromium, type Browser } from 'playwright-core';
import { getExecutablePath } from './executable.js';

export function launchChromium(): Promise<Browser> {
  const executablePath = getExecutablePath('chromium', 'CHROMIUM');
  const disabledFeatures = ['gpu', 'quic', 'background-networking', 'component-update', 'sync'];
  return chromium.launch({ executablePath, args: disabledFeatures.map((feature) => `--disable-${feature}`) });
}
