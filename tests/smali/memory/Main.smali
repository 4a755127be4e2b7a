# Runs each case on a few pairs of ints. A case that takes two objects gets the same one twice.
.class public LMain;
.super Ljava/lang/Object;

.method public static main([Ljava/lang/String;)V
    .locals 2
    const v0, 0
    const v1, 0
    invoke-static {v0, v1}, LMain;->runAll(II)V
    const v0, 1
    const v1, 3
    invoke-static {v0, v1}, LMain;->runAll(II)V
    const v0, 3
    const v1, 2
    invoke-static {v0, v1}, LMain;->runAll(II)V
    const v0, -5
    const v1, 1
    invoke-static {v0, v1}, LMain;->runAll(II)V
    const v0, 536870912
    const v1, 0
    invoke-static {v0, v1}, LMain;->runAll(II)V
    return-void
.end method

.method static runAll(II)V
    .locals 3
    invoke-static {}, LMain;->point()LPoint;
    move-result-object v2
    invoke-static {v2, v2, p0}, LCases;->sameValueThroughAlias(LPoint;LPoint;I)I
    move-result v0
    const-string v1, "sameValueThroughAlias "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {}, LMain;->point()LPoint;
    move-result-object v2
    invoke-static {v2, v2, p0, p1}, LCases;->otherValueThroughAlias(LPoint;LPoint;II)I
    move-result v0
    const-string v1, "otherValueThroughAlias "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0, p1}, LCases;->storeOfEqualPhi(II)I
    move-result v0
    const-string v1, "storeOfEqualPhi "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0, p1}, LCases;->swapOfEquals(II)I
    move-result v0
    const-string v1, "swapOfEquals "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0, p1}, LCases;->swapOfOthers(II)I
    move-result v0
    const-string v1, "swapOfOthers "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0, p1}, LCases;->storedAfterCall(II)I
    move-result v0
    const-string v1, "storedAfterCall "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0, p1}, LCases;->storedBeforeCall(II)I
    move-result v0
    const-string v1, "storedBeforeCall "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0, p1}, LCases;->zerosIntoNewArray(II)I
    move-result v0
    const-string v1, "zerosIntoNewArray "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0, p1}, LCases;->overwrittenAfterLoop(II)I
    move-result v0
    const-string v1, "overwrittenAfterLoop "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0, p1}, LCases;->seenFromLoop(II)I
    move-result v0
    const-string v1, "seenFromLoop "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {}, LMain;->point()LPoint;
    move-result-object v2
    invoke-static {v2, p0}, LCases;->changedAndRestored(LPoint;I)I
    move-result v0
    const-string v1, "changedAndRestored "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0, p1}, LCases;->afterLastRead(II)I
    move-result v0
    const-string v1, "afterLastRead "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0, p1}, LCases;->sumInField(II)I
    move-result v0
    const-string v1, "sumInField "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {}, LMain;->point()LPoint;
    move-result-object v2
    invoke-static {v2, p0}, LCases;->updatedField(LPoint;I)I
    move-result v0
    const-string v1, "updatedField "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {}, LMain;->numbers()[I
    move-result-object v1
    invoke-static {v1, p0, p1}, LCases;->updatedElement([III)I
    move-result v0
    const-string v1, "updatedElement "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {}, LMain;->point()LPoint;
    move-result-object v2
    invoke-static {v2, v2, p0, p1}, LCases;->updatedThroughAlias(LPoint;LPoint;II)I
    move-result v0
    const-string v1, "updatedThroughAlias "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {p0, p1}, LCases;->uncheckedElement(II)I
    move-result v0
    const-string v1, "uncheckedElement "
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
