# Runs each case with a few ints.
.class public LMain;
.super Ljava/lang/Object;

.method public static main([Ljava/lang/String;)V
    .locals 1
    const v0, 0
    invoke-static {v0}, LMain;->runAll(I)V
    const v0, 3
    invoke-static {v0}, LMain;->runAll(I)V
    const v0, 2147483647
    invoke-static {v0}, LMain;->runAll(I)V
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
