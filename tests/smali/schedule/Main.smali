# Runs each case on a few pairs of ints.
.class public LMain;
.super Ljava/lang/Object;

.method public static main([Ljava/lang/String;)V
    .locals 2
    const v0, 0
    const v1, 0
    invoke-static {v0, v1}, LMain;->runAll(II)V
    const v0, 6
    const v1, 3
    invoke-static {v0, v1}, LMain;->runAll(II)V
    const v0, -2
    const v1, 5
    invoke-static {v0, v1}, LMain;->runAll(II)V
    return-void
.end method

.method static runAll(II)V
    .locals 3
    invoke-static {p0, p1}, LCases;->lastProduct(II)I
    move-result v0
    const-string v1, "lastProduct "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0, p1}, LCases;->storedProduct(II)I
    move-result v0
    const-string v1, "storedProduct "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0, p1}, LCases;->productBeforeLoop(II)I
    move-result v0
    const-string v1, "productBeforeLoop "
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
