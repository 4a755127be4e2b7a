# The messages of null checks in register code. HotSpot cannot run this, so the expected text follows its rules.
.class public LMain;
.super Ljava/lang/Object;

.field next:LMain;
.field static rows:[[F

.method static named(LMain;)V
    .registers 2
    .param p0, "node"
    iget-object v0, p0, LMain;->next:LMain;
    return-void
.end method

.method static unnamed(JLMain;)V
    .registers 4
    move-object v0, p2
    monitor-enter v0
    monitor-exit v0
    return-void
.end method

# Only the verifier knows that this `aget` loads a float.
.method static element()V
    .registers 2
    const/4 v0, 2
    new-array v0, v0, [[F
    sput-object v0, LMain;->rows:[[F
    sget-object v0, LMain;->rows:[[F
    const/4 v1, 1
    aget-object v0, v0, v1
    aget v0, v0, v1
    return-void
.end method

.method static nothing()LMain;
    .registers 1
    const/4 v0, 0
    return-object v0
.end method

# A register keeps its value on the way to a handler.
.method static inHandler()V
    .registers 2
    invoke-static {}, LMain;->nothing()LMain;
    move-result-object v1
    const/4 v0, 0
    :start
    div-int v0, v0, v0
    :end
    .catchall {:start .. :end} :handler
    return-void
    :handler
    iput-object v1, v1, LMain;->next:LMain;
    return-void
.end method

.method static merged(Z)V
    .registers 3
    const/4 v1, 0
    if-eqz p0, :use
    invoke-static {}, LMain;->nothing()LMain;
    move-result-object v1
    :use
    invoke-virtual {v1}, Ljava/lang/Object;->hashCode()I
    return-void
.end method

.method static constant()V
    .registers 1
    const/4 v0, 0
    array-length v0, v0
    return-void
.end method

.method static run(I)V
    .registers 4
    const/4 v2, 0
    packed-switch p0, :cases
    invoke-static {v2}, LMain;->named(LMain;)V
    return-void
    :unnamed
    const-wide/16 v0, 0
    invoke-static {v0, v1, v2}, LMain;->unnamed(JLMain;)V
    return-void
    :element
    invoke-static {}, LMain;->element()V
    return-void
    :inHandler
    invoke-static {}, LMain;->inHandler()V
    return-void
    :merged
    invoke-static {v2}, LMain;->merged(Z)V
    return-void
    :constant
    invoke-static {}, LMain;->constant()V
    return-void
    :cases
    .packed-switch 1
        :unnamed
        :element
        :inHandler
        :merged
        :constant
    .end packed-switch
.end method

.method public static main([Ljava/lang/String;)V
    .registers 4
    const/4 v0, 0
    :next
    invoke-static {v0}, LMain;->run(I)V
    :end
    .catch Ljava/lang/NullPointerException; {:next .. :end} :caught
    return-void
    :caught
    move-exception v1
    invoke-virtual {v1}, Ljava/lang/Throwable;->getMessage()Ljava/lang/String;
    move-result-object v1
    sget-object v2, Ljava/lang/System;->out:Ljava/io/PrintStream;
    invoke-virtual {v2, v1}, Ljava/io/PrintStream;->println(Ljava/lang/String;)V
    add-int/lit8 v0, v0, 1
    const/4 v1, 6
    if-lt v0, v1, :next
    return-void
.end method
