# Runs each case on a few pairs of ints.
.class public LMain;
.super Ljava/lang/Object;

.method public static main([Ljava/lang/String;)V
    .locals 2
    const v0, 0
    const v1, 0
    invoke-static {v0, v1}, LMain;->runAll(II)V
    const v0, -7
    const v1, 3
    invoke-static {v0, v1}, LMain;->runAll(II)V
    const v0, 9
    const v1, 2
    invoke-static {v0, v1}, LMain;->runAll(II)V
    const v0, 2147483647
    const v1, -1
    invoke-static {v0, v1}, LMain;->runAll(II)V
    const v0, -2147483648
    const v1, -1
    invoke-static {v0, v1}, LMain;->runAll(II)V
    return-void
.end method

.method static runAll(II)V
    .locals 3
    invoke-static {p0}, LCases;->chainOfConstants(I)I
    move-result v0
    const-string v1, "chainOfConstants "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0, p1}, LCases;->equalProducts(II)I
    move-result v0
    const-string v1, "equalProducts "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0}, LCases;->maskedQuotient(I)I
    move-result v0
    const-string v1, "maskedQuotient "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0}, LCases;->signedQuotient(I)I
    move-result v0
    const-string v1, "signedQuotient "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0}, LCases;->impliedTest(I)I
    move-result v0
    const-string v1, "impliedTest "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0}, LCases;->successorMayWrap(I)I
    move-result v0
    const-string v1, "successorMayWrap "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0, p1}, LCases;->floatEqualsItself(II)I
    move-result v0
    const-string v1, "floatEqualsItself "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {}, LMain;->point()LPoint;
    move-result-object v2
    invoke-static {v2}, LCases;->checkedOnce(LPoint;)I
    move-result v0
    const-string v1, "checkedOnce "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {}, LMain;->point()LPoint;
    move-result-object v2
    invoke-static {v2}, LCases;->castAfterTest(LPoint;)I
    move-result v0
    const-string v1, "castAfterTest "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0, p1}, LCases;->unusedQuotient(II)I
    move-result v0
    const-string v1, "unusedQuotient "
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
