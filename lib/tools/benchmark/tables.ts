import { LIMITS } from '../../../metamodel/support/limits.js';
import { formatSuggestion } from '../../../metamodel/support/text-formatting.js';
import { formatThousands } from '../../engine/reporting/text-formatting.js';
import type { Row, YamlEntry } from './yaml-entry.js';

/**
 * Returns the parameter values for each expansion of a parameterized benchmark case: the Cartesian product of the rows
 * of the `tables` that the case's `for` list (`choice`) names. A row can use the columns of tables listed earlier as
 * `$name` placeholders.
 */
export function expandTables(choice: YamlEntry, tables: ReadonlyMap<string, YamlEntry>): Row[] {
  return choice.getItems().reduce<Row[]>(
    (rows, reference) => {
      const name = reference.getText();
      const table =
        tables.get(name) ??
        reference.throwError(`There is no table '${name}'.${formatSuggestion(name, tables.keys())}`);
      const entries = table.getItems();
      if (entries.length === 0) table.throwError(`The table '${name}' has no rows.`);
      if (rows.length * entries.length > LIMITS.benchmarkCases)
        choice.throwError(`These tables give more than ${formatThousands(LIMITS.benchmarkCases)} cases.`);
      return rows.flatMap((row) => entries.map((entry) => extendRow(row, reference, entry.withRow(row))));
    },
    [new Map()],
  );
}

/**
 * Returns a copy of `row`, a map from column name to value, extended with the columns of `entry`, one row of a YAML
 * parameter table. If `entry` is a scalar, it adds one column, named after the table (the text of `table`).
 */
function extendRow(row: Row, table: YamlEntry, entry: YamlEntry): Row {
  const result = new Map(row);
  for (const [column, cell] of entry.isMapping ? entry.getFields() : new Map([[table.getText(), entry]])) {
    if (result.has(column)) table.throwError(`Two tables of one case have the column '${column}'.`);
    result.set(column, cell.getCellText());
  }
  return result;
}
