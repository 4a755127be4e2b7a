# Runs each case on a few pairs of ints.
.class public LMain;
.super Ljava/lang/Object;

.method public static main([Ljava/lang/String;)V
    .locals 2
    const v0, 1
    const v1, 0
    invoke-static {v0, v1}, LMain;->runAll(II)V
    const v0, 2
    const v1, 1
    invoke-static {v0, v1}, LMain;->runAll(II)V
    const v0, 3
    const v1, 2
    invoke-static {v0, v1}, LMain;->runAll(II)V
    const v0, 4
    const v1, 3
    invoke-static {v0, v1}, LMain;->runAll(II)V
    const v0, 5
    const v1, 4
    invoke-static {v0, v1}, LMain;->runAll(II)V
    const v0, 6
    const v1, 37
    invoke-static {v0, v1}, LMain;->runAll(II)V
    return-void
.end method

.method static runAll(II)V
    .locals 3
    invoke-static {p0, p1}, LCases;->hash(II)I
    move-result v0
    const-string v1, "hash "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0, p1}, LCases;->longRunning(II)I
    move-result v0
    const-string v1, "longRunning "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0, p1}, LCases;->unknownCount(II)I
    move-result v0
    const-string v1, "unknownCount "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0, p1}, LCases;->withCall(II)I
    move-result v0
    const-string v1, "withCall "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    return-void
.end method

.method static show(Ljava/lang/String;I)V
    .locals 1
    sget-object v0, Ljava/lang/System;->out:Ljava/io/PrintStream;
    invoke-virtual {v0, p0}, Ljava/io/PrintStream;->print(Ljava/lang/String;)V
    invoke-virtual {v0, p1}, Ljava/io/PrintStream;->println(I)V
    return-void
.end method
