// Counts the solutions of the queens problem, and sorts the first rows of those.
function place(size, columns, found) {
    if (columns.length === size) return void found.push(columns.join(""));
    for (var next = 0; next < size; next++) {
        var isSafe = columns.every(function (column, row) {
            return column !== next && Math.abs(column - next) !== columns.length - row;
        });
        if (isSafe) place(size, columns.concat([next]), found);
    }
}

var found = [];
place(10, [], found);
print(found.length, found.sort().slice(0, 3).join(" "));
