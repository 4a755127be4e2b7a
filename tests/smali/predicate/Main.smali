# Runs each case on a few pairs of ints.
.class public LMain;
.super Ljava/lang/Object;

.method public static main([Ljava/lang/String;)V
    .locals 2
    const v0, 0
    const v1, 4
    invoke-static {v0, v1}, LMain;->runAll(II)V
    const v0, 1
    const v1, 3
    invoke-static {v0, v1}, LMain;->runAll(II)V
    const v0, 0
    const v1, 5
    invoke-static {v0, v1}, LMain;->runAll(II)V
    const v0, -1
    const v1, 2
    invoke-static {v0, v1}, LMain;->runAll(II)V
    const v0, 9
    const v1, 2
    invoke-static {v0, v1}, LMain;->runAll(II)V
    const v0, 3
    const v1, 2147483647
    invoke-static {v0, v1}, LMain;->runAll(II)V
    return-void
.end method

.method static runAll(II)V
    .locals 3
    invoke-static {}, LMain;->numbers()[I
    move-result-object v1
    invoke-static {v1}, LCases;->wholeArray([I)I
    move-result v0
    const-string v1, "wholeArray "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {}, LMain;->numbers()[I
    move-result-object v1
    invoke-static {v1, p0, p1}, LCases;->range([III)I
    move-result v0
    const-string v1, "range "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {}, LMain;->numbers()[I
    move-result-object v1
    invoke-static {v1, p0, p1}, LCases;->downward([III)I
    move-result v0
    const-string v1, "downward "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {}, LMain;->numbers()[I
    move-result-object v1
    invoke-static {v1, p0, p1}, LCases;->everyOther([III)I
    move-result v0
    const-string v1, "everyOther "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {}, LMain;->numbers()[I
    move-result-object v1
    invoke-static {v1, p0, p1}, LCases;->inclusive([III)I
    move-result v0
    const-string v1, "inclusive "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {}, LMain;->numbers()[I
    move-result-object v1
    invoke-static {v1, p0, p1}, LCases;->sumUntilFault([III)I
    move-result v0
    const-string v1, "sumUntilFault "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {}, LMain;->numbers()[I
    move-result-object v1
    invoke-static {v1, p0, p1}, LCases;->squares([III)I
    move-result v0
    const-string v1, "squares "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {}, LMain;->numbers()[I
    move-result-object v1
    invoke-static {v1, p0, p1}, LCases;->oddOnly([III)I
    move-result v0
    const-string v1, "oddOnly "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    return-void
.end method

.method static numbers()[I
    .locals 4
    const/16 v0, 10
    const/16 v1, 20
    const/16 v2, 30
    const/16 v3, 40
    filled-new-array {v0, v1, v2, v3}, [I
    move-result-object v0
    return-object v0
.end method

.method static show(Ljava/lang/String;I)V
    .locals 1
    sget-object v0, Ljava/lang/System;->out:Ljava/io/PrintStream;
    invoke-virtual {v0, p0}, Ljava/io/PrintStream;->print(Ljava/lang/String;)V
    invoke-virtual {v0, p1}, Ljava/io/PrintStream;->println(I)V
    return-void
.end method
