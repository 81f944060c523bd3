import { instance } from '@viz-js/viz';

const graphviz = instance();

onmessage = async ({ data }: MessageEvent<string>) => {
  try {
    postMessage({ json: (await graphviz).renderString(data, { format: 'json0', yInvert: true }) });
  } catch (error) {
    postMessage({ failure: String(error) });
  }
};
