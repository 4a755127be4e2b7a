# Runs each case with a divisor of zero.
.class public LMain;
.super Ljava/lang/Object;

.method public static main([Ljava/lang/String;)V
    .locals 3
    sget-object v0, Ljava/lang/System;->out:Ljava/io/PrintStream;
    const v1, 0
    invoke-static {v1}, LCases;->ignored(I)I
    move-result v2
    invoke-virtual {v0, v2}, Ljava/io/PrintStream;->println(I)V
    invoke-static {v1}, LCases;->bySuperclass(I)I
    move-result v2
    invoke-virtual {v0, v2}, Ljava/io/PrintStream;->println(I)V
    invoke-static {v1}, LCases;->read(I)I
    move-result v2
    invoke-virtual {v0, v2}, Ljava/io/PrintStream;->println(I)V
    invoke-static {v1}, LCases;->readBySecond(I)I
    move-result v2
    invoke-virtual {v0, v2}, Ljava/io/PrintStream;->println(I)V
    return-void
.end method
