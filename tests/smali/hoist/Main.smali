# Runs each case on a few pairs of ints. A case that takes two objects gets the same one twice.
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
    const v0, 0
    const v1, 2
    invoke-static {v0, v1}, LMain;->runAll(II)V
    const v0, -2
    const v1, 1
    invoke-static {v0, v1}, LMain;->runAll(II)V
    return-void
.end method

.method static runAll(II)V
    .locals 3
    invoke-static {p0, p1}, LCases;->invariantProduct(II)I
    move-result v0
    const-string v1, "invariantProduct "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {}, LMain;->point()LPoint;
    move-result-object v2
    invoke-static {v2, p0}, LCases;->invariantField(LPoint;I)I
    move-result v0
    const-string v1, "invariantField "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0, p1}, LCases;->nullInEmptyLoop(II)I
    move-result v0
    const-string v1, "nullInEmptyLoop "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0, p1}, LCases;->invariantQuotient(II)I
    move-result v0
    const-string v1, "invariantQuotient "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0, p1}, LCases;->guardedQuotient(II)I
    move-result v0
    const-string v1, "guardedQuotient "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {}, LMain;->point()LPoint;
    move-result-object v2
    invoke-static {v2, v2, p0}, LCases;->storedThroughAlias(LPoint;LPoint;I)I
    move-result v0
    const-string v1, "storedThroughAlias "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0, p1}, LCases;->changedByCall(II)I
    move-result v0
    const-string v1, "changedByCall "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    return-void
.end method

.method static point()LPoint;
    .locals 3
    const/4 v1, 3
    const/4 v2, 4
    new-instance v0, LPoint;
    invoke-direct {v0, v1, v2}, LPoint;-><init>(II)V
    return-object v0
.end method

.method static show(Ljava/lang/String;I)V
    .locals 1
    sget-object v0, Ljava/lang/System;->out:Ljava/io/PrintStream;
    invoke-virtual {v0, p0}, Ljava/io/PrintStream;->print(Ljava/lang/String;)V
    invoke-virtual {v0, p1}, Ljava/io/PrintStream;->println(I)V
    return-void
.end method
