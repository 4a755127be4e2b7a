# Runs each case with a few ints.
.class public LMain;
.super Ljava/lang/Object;

.method public static main([Ljava/lang/String;)V
    .locals 3
    const v0, 0
    invoke-static {v0}, LMain;->runAll(I)V
    const v0, 3
    invoke-static {v0}, LMain;->runAll(I)V
    const v0, 2147483647
    invoke-static {v0}, LMain;->runAll(I)V
    const/4 v0, 2
    filled-new-array {v0, v0, v0, v0}, [I
    move-result-object v1
    sget-object v2, Ljava/lang/System;->out:Ljava/io/PrintStream;
    invoke-static {v1}, LCases;->prefixSums([I)I
    move-result v0
    invoke-virtual {v2, v0}, Ljava/io/PrintStream;->println(I)V
    invoke-static {v1, v1}, LCases;->sumsBesideStores([I[I)I
    move-result v0
    invoke-virtual {v2, v0}, Ljava/io/PrintStream;->println(I)V
    return-void
.end method

.method static runAll(I)V
    .locals 5
    const/4 v0, 2
    const/4 v1, 3
    const/4 v2, 5
    filled-new-array {v0, v1, v2}, [I
    move-result-object v3
    sget-object v4, Ljava/lang/System;->out:Ljava/io/PrintStream;
    invoke-static {v3, p0}, LCases;->sumOrProduct([II)I
    move-result v0
    invoke-virtual {v4, v0}, Ljava/io/PrintStream;->println(I)V
    invoke-static {v3, p0}, LCases;->longCounter([II)I
    move-result v0
    invoke-virtual {v4, v0}, Ljava/io/PrintStream;->println(I)V
    return-void
.end method
