import type { VNode } from 'preact';
import { chooseDirectory, chooseFiles } from '../files/local-files.js';
import { openSample, SAMPLES } from '../samples.js';
import { reportFailure } from '../store.js';

export function Welcome(): VNode {
  return (
    <main class="welcome">
      <h1>See your model, and why a rule fails</h1>
      <p class="muted">Everything runs in this browser. Your files are sent nowhere.</p>
      <div class="target">
        <strong>Drop a metamodel, its rules and its instances here</strong>
        <span class="muted">.ecore · .oclinecore · .emf · .uml · .use · .ocl · .xmi · .json · .soil · .henshin</span>
        <button class="primary" onClick={chooseFiles}>
          Choose files…
        </button>
        <button class="quiet" onClick={chooseDirectory}>
          Choose a directory…
        </button>
      </div>
      <h2>Or try a sample</h2>
      <div class="samples">
        {SAMPLES.map((sample) => (
          <button onClick={() => openSample(sample).catch(reportFailure)}>
            <strong>{sample.title}</strong>
            <span class="muted">{sample.description}</span>
          </button>
        ))}
      </div>
      <a href="THIRD-PARTY-NOTICES.txt">Licences of the libraries in this page</a>
    </main>
  );
}
