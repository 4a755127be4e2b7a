# Runs each case. With 0, the least and the greatest of `spread` stay one object.
.class public LMain;
.super Ljava/lang/Object;

.method public static main([Ljava/lang/String;)V
    .locals 2
    const v0, 0
    const v1, 3
    invoke-static {v0, v1}, LMain;->runAll(II)V
    const v0, 5
    const v1, 4
    invoke-static {v0, v1}, LMain;->runAll(II)V
    const v0, -5
    const v1, 4
    invoke-static {v0, v1}, LMain;->runAll(II)V
    return-void
.end method

.method static runAll(II)V
    .locals 2
    sget-object v0, Ljava/lang/System;->out:Ljava/io/PrintStream;
    invoke-static {p0, p1}, LCases;->spread(II)I
    move-result v1
    invoke-virtual {v0, v1}, Ljava/io/PrintStream;->println(I)V
    invoke-static {v0, p0}, LCases;->besideAnything(Ljava/lang/Object;I)I
    move-result v1
    invoke-virtual {v0, v1}, Ljava/io/PrintStream;->println(I)V
    return-void
.end method
