import test from 'ava';
import type { Locator } from 'playwright-core';
import { buildEClass, buildEPackage } from '../../../support/ecore-text.js';
import { createArray } from '../../../support/net.js';
import { assertCount, assertText, openWorkbench } from './workbench.js';

const LONG_NAME = 'theNumberOfParcelsThatWereReturnedToTheirSendersLastYear';

const DEPOTS = `model Depots
enum Size { small, large }
class Site attributes code : String end
class Depot < Site
attributes
${createArray(20, (index) => `  shelf${index} : Size`).join('\n')}
  ${LONG_NAME} : Integer
  capacity : Integer derived = 2 + 3
operations
  fits(count : Integer) : Boolean = count <= capacity
    pre positive: count > 0
end
${createArray(45, (index) => `class Van${index} end`).join('\n')}
class Driver end
class Route end
associationclass Shift between Driver[*] role drivers Route[*] role routes end
association Plans between Depot[1] role depot Shift[*] role shifts end
constraints
context Site inv hasCode: code <> 'a   b'`;

test('a class is found among 50, shows all its members, and keeps the association of an association class', async (t) => {
  const workbench = await openWorkbench(t);
  await workbench.dropFiles({ 'depots.use': DEPOTS });
  const [pane, diagram] = [workbench.getRegion('Class'), workbench.getFigure('Class diagram')];
  await pane.getByLabel('Find a class').fill('DEP');
  await assertText(t, pane.getByRole('button'), /^Depot$/);
  await pane.getByLabel('Find a class').press('Enter');

  const attributes = workbench.getRegion('Attributes').locator('.member');
  await assertCount(t, attributes, 23);
  await assertText(
    t,
    attributes,
    RegExp(`^code : String \\[0..1\\] from Site.*${LONG_NAME} : Integer.*/capacity.*2 \\+ 3$`, 's'),
  );
  await assertText(t, workbench.getRegion('References'), /shifts : Shift \[\*\]/);
  await assertText(t, workbench.getRegion('Operations'), /fits\(count : Integer\) : Boolean count <= capacity/);
  await assertText(t, workbench.getRegion('Invariants'), /hasCode from Sitecode <> 'a {3}b'/);
  await assertText(t, workbench.getRegion('Pre- and postconditions'), /pre fits::positive count > 0/);
  await assertText(t, workbench.getRegion('Enumerations'), /Size small, large/);
  await assertText(t, diagram.locator('.title'), /^Depot\nSite\nShift\nDriver\nRoute\nSize$/);
  await assertCount(t, diagram.locator('.edge.dashed'), 1);

  await workbench.getTab('Model').click();
  await workbench.page.locator('.lists').getByLabel('Find a class').fill('driv');
  await workbench.page.locator('.lists .class .row').click();
  await assertText(t, workbench.getRegion('References'), /^Referencesroutes : Route \[\*\]/);
  await assertText(t, diagram.locator('.title'), /^Driver\nShift\nRoute$/);
});

const SHOP = `<xmi:XMI xmlns:xmi="http://www.omg.org/spec/XMI/20131001" xmlns:Db="http://example.org/db"
    xmlns:uml="http://www.eclipse.org/uml2/5.0.0/UML">
  <uml:Model xmi:id="shop" name="Shop">
    <packagedElement xmi:type="uml:Interface" xmi:id="Payer" name="Payer"/>
    <packagedElement xmi:type="uml:Class" xmi:id="Customer" name="Customer">
      <ownedComment xmi:id="note"><body>Someone who has ordered.</body></ownedComment>
      <interfaceRealization xmi:id="realization" contract="Payer"/>
      <ownedAttribute xmi:id="long" name="${LONG_NAME}" type="Code"/>
    </packagedElement>
    <packagedElement xmi:type="uml:PrimitiveType" xmi:id="Code" name="String"/>
  </uml:Model>
  <Db:Table xmi:id="table" base_Class="Customer"/>
  <Db:Key xmi:id="key" base_Property="long"/>
</xmi:XMI>`;

test('a class diagram marks interfaces and stereotypes, and a shortened line keeps its type', async (t) => {
  const workbench = await openWorkbench(t);
  await workbench.dropFiles({ 'shop.uml': SHOP });
  const diagram = workbench.getFigure('Class diagram');
  await assertText(t, diagram.locator('.box'), /^«interface»Payer\n«Table»Customer«Key» theNumber\w+… : String$/);
  await assertCount(t, diagram.locator('.edge.dashed .triangle'), 1);
  await diagram.getByRole('button', { name: 'Customer' }).click();
  await assertText(t, workbench.getRegion('Class'), /«Table» Shop::Customer.*Someone who has ordered\./);

  await workbench.getButton('Close').click();
  await assertCount(t, diagram, 0);
  await workbench.dropFiles({ 'm.ecore': buildEPackage(buildEClass('Named', { interface: true, abstract: true })) });
  await assertText(t, diagram.locator('.box'), /^«interface»Named$/);
});

/** Returns the texts of the pairs of `elements` whose bounding boxes overlap by more than one pixel. */
function findOverlaps(elements: Locator): Promise<string[]> {
  return elements.evaluateAll((all) =>
    all.flatMap((first, index) =>
      all.slice(index + 1).flatMap((second) => {
        const [a, b] = [first.getBoundingClientRect(), second.getBoundingClientRect()];
        const width = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const height = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        return width > 1 && height > 1 ? `${first.textContent} / ${second.textContent}` : [];
      }),
    ),
  );
}

test('role labels overlap neither each other nor a box where many associations meet', async (t) => {
  const workbench = await openWorkbench(t);
  const associations = createArray(12, (index) => {
    const target = ['Person', 'Company', 'Project', 'Company'][index % 4];
    return `association A${index} between Person[0..1] role responsible${index} ${target}[*] role assigned${index} end`;
  });
  await workbench.dropFiles({
    'staff.use': ['model Staff class Person end class Company end class Project end', ...associations].join('\n'),
  });
  const diagram = workbench.getFigure('Class diagram');
  await assertCount(t, diagram.locator('.edge .label'), 36);
  t.deepEqual(await findOverlaps(diagram.locator('.edge .label, .box')), []);
});
