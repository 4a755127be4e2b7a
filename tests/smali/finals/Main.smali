# Which final fields keep their values across a call.
# options: --inline none
.class public LMain;
.super Ljava/lang/Object;

.field public static kept:Ljava/lang/Object;

# Nobody sees the field change.
# expect: loads<=1
.method static guarded(LGuarded;)I
    .locals 2
    iget v0, p0, LGuarded;->value:I
    invoke-static {p0}, LMain;->disturb(Ljava/lang/Object;)V
    iget v1, p0, LGuarded;->value:I
    sub-int/2addr v1, v0
    return v1
.end method

# A method writes it.
# expect: loads>=2
.method static inMethod(LLoose;)I
    .locals 2
    iget v0, p0, LLoose;->inMethod:I
    invoke-static {p0}, LMain;->disturb(Ljava/lang/Object;)V
    iget v1, p0, LLoose;->inMethod:I
    sub-int/2addr v1, v0
    return v1
.end method

# A constructor writes it in another object.
# expect: loads>=2
.method static onOther(LLoose;)I
    .locals 2
    iget v0, p0, LLoose;->onOther:I
    invoke-static {p0}, LMain;->disturb(Ljava/lang/Object;)V
    iget v1, p0, LLoose;->onOther:I
    sub-int/2addr v1, v0
    return v1
.end method

# A constructor writes it in its own object or in another.
# expect: loads>=2
.method static onEither(LLoose;)I
    .locals 2
    iget v0, p0, LLoose;->onEither:I
    invoke-static {p0}, LMain;->disturb(Ljava/lang/Object;)V
    iget v1, p0, LLoose;->onEither:I
    sub-int/2addr v1, v0
    return v1
.end method

# The second trip of a loop writes it after the first has published the object.
# expect: loads>=2
.method static inLoop(LLoose;)I
    .locals 2
    iget v0, p0, LLoose;->inLoop:I
    invoke-static {p0}, LMain;->disturb(Ljava/lang/Object;)V
    iget v1, p0, LLoose;->inLoop:I
    sub-int/2addr v1, v0
    return v1
.end method

.method static disturb(Ljava/lang/Object;)V
    .locals 1
    instance-of v0, p0, LLoose;
    if-eqz v0, :done
    check-cast p0, LLoose;
    invoke-virtual {p0}, LLoose;->change()V
    :done
    return-void
.end method

# A handler constructs the object again, after compiled code has seen the first attempt's value.
.method static constructedTwice()I
    .locals 2
    new-instance v0, LFlaky;
    const/4 v1, 1
    :try
    invoke-direct {v0, v1}, LFlaky;-><init>(I)V
    :end
    .catchall {:try .. :end} :failed
    return v1
    :failed
    invoke-static {}, LWatch;->read()I
    const/4 v1, 7
    invoke-direct {v0, v1}, LFlaky;-><init>(I)V
    invoke-static {}, LWatch;->read()I
    move-result v1
    return v1
.end method

# The second constructor's summary must not promise what it stored before its call.
# ir: call direct LFlaky;-><init>()V
# ir: load field LFlaky;->plain:I
.method static summaryOfSecondAttempt()I
    .locals 2
    new-instance v0, LFlaky;
    const/4 v1, 1
    :try
    invoke-direct {v0, v1}, LFlaky;-><init>(I)V
    :end
    .catchall {:try .. :end} :failed
    return v1
    :failed
    invoke-direct {v0}, LFlaky;-><init>()V
    iget v1, v0, LFlaky;->plain:I
    return v1
.end method

.method public static main([Ljava/lang/String;)V
    .locals 3
    const/4 v2, 0

    new-instance v0, LGuarded;
    invoke-direct {v0, v2}, LGuarded;-><init>(I)V
    invoke-static {v0}, LMain;->guarded(LGuarded;)I
    move-result v0
    const-string v1, "guarded "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    new-instance v0, LLoose;
    invoke-direct {v0, v2, v2}, LLoose;-><init>(LLoose;I)V
    invoke-static {v0}, LMain;->inMethod(LLoose;)I
    move-result v0
    const-string v1, "inMethod "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    new-instance v0, LLoose;
    invoke-direct {v0, v2, v2}, LLoose;-><init>(LLoose;I)V
    invoke-static {v0}, LMain;->onOther(LLoose;)I
    move-result v0
    const-string v1, "onOther "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    new-instance v0, LLoose;
    invoke-direct {v0, v2, v2}, LLoose;-><init>(LLoose;I)V
    invoke-static {v0}, LMain;->onEither(LLoose;)I
    move-result v0
    const-string v1, "onEither "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    new-instance v0, LLoose;
    invoke-direct {v0, v2, v2}, LLoose;-><init>(LLoose;I)V
    invoke-static {v0}, LMain;->inLoop(LLoose;)I
    move-result v0
    const-string v1, "inLoop "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {}, LMain;->constructedTwice()I
    move-result v0
    const-string v1, "constructedTwice "
    invoke-static {v1, v0}, LMain;->show(Ljava/lang/String;I)V

    invoke-static {}, LMain;->summaryOfSecondAttempt()I
    move-result v0
    const-string v1, "summaryOfSecondAttempt "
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
