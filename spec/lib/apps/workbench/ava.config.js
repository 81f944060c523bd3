import manifest from '../../../../package.json' with { type: 'json' };

export default { ...manifest.ava, files: ['spec/lib/apps/workbench/*.browser.ts'], serial: true, concurrency: 1 };
