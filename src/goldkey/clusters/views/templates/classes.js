// One clustering against the known classes, as a table and as a heat map.

function showClustering(number) {
  const { name, rows, columns, table } = data.clusterings[number];
  const title = `Documents by cluster and class (column ${name})`;
  byId("classes-heading").textContent = title;
  new Table("classes", table);
  new HeatMap("map", {
    title,
    rows,
    columns,
    outlined: "A cluster's largest class",
    format: whole,
    describe(row, column) {
      const count = cellsOf(rows[row].cells).get(column) ?? 0;
      return `Cluster ${rows[row].name} and ${columns[column]}: ${whole(count)} of its ${whole(rows[row].size)} documents`;
    },
  });
}

chooser(
  "clustering",
  "Clustering",
  data.clusterings.map((one) => one.name),
  showClustering,
);
showClustering(0);
