/** Replaces a path wherever a text column holds it. */
export function replaceInDatabase(database, from, to) {
  const columns = database.prepare(
    `SELECT tables.name AS tableName, columns.name FROM sqlite_schema AS tables,
     pragma_table_info(tables.name) AS columns WHERE tables.type = 'table' AND columns.type = 'TEXT'`,
  );
  for (const { tableName, name } of columns.all()) {
    database
      .prepare(
        `UPDATE ${tableName} SET "${name}" = replace("${name}", @from, @to) WHERE instr("${name}", @from)`,
      )
      .run({ from, to });
  }
}
