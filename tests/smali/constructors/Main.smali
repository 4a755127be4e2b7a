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
    return-void
.end method

.method static runAll(II)V
    .locals 3
    invoke-static {p0}, LCases;->chained(I)I
    move-result v0
    const-string v1, "chained "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0, p1}, LCases;->computedField(II)I
    move-result v0
    const-string v1, "computedField "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0}, LCases;->otherEffects(I)I
    move-result v0
    const-string v1, "otherEffects "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0}, LCases;->checkedAndCopied(I)I
    move-result v0
    const-string v1, "checkedAndCopied "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0}, LCases;->leakedThroughField(I)I
    move-result v0
    const-string v1, "leakedThroughField "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0}, LCases;->storedOnOneArm(I)I
    move-result v0
    const-string v1, "storedOnOneArm "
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
