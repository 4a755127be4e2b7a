# Locks that go, and locks that must stay.
.class public LMain;
.super Ljava/lang/Object;

.field static volatile flag:I

# ir: lock v
# ir-not: lock v
# ir: zero-check*pending lock
# ir: unlock v
# ir-not: unlock
.method static nested(Ljava/lang/Object;I)I
    .locals 0
    monitor-enter p0
    monitor-enter p0
    :start
    div-int/2addr p1, p1
    :end
    monitor-exit p0
    monitor-exit p0
    return p1
    .catchall {:start .. :end} :failed
    :failed
    monitor-exit p0
    monitor-exit p0
    const/4 p1, -1
    return p1
.end method

# ir: lock v
# ir-not: unlock v
# ir: zero-check*pending unlock
# ir-not: lock v
# ir: unlock v
.method static neighbours(Ljava/lang/Object;I)I
    .locals 0
    monitor-enter p0
    monitor-exit p0
    :start
    div-int/2addr p1, p1
    :end
    monitor-enter p0
    monitor-exit p0
    return p1
    .catchall {:start .. :end} :failed
    :failed
    const/4 p1, -1
    return p1
.end method

# Another thread may need the lock before it sets the flag.
# ir: unlock v
# ir: load static
# ir: lock v
# ir: unlock v
.method static acrossVolatile(Ljava/lang/Object;I)I
    .locals 0
    monitor-enter p0
    monitor-exit p0
    sget p1, LMain;->flag:I
    monitor-enter p0
    monitor-exit p0
    return p1
.end method

# The second hold outlasts the method.
# ir: lock v
# ir: lock v
.method static enterTwice(Ljava/lang/Object;)V
    .locals 0
    monitor-enter p0
    monitor-enter p0
    return-void
.end method

# The caller may hold nothing, so the first unlock must be able to fail.
# ir: unlock v
# ir: lock v
.method static pause(Ljava/lang/Object;)V
    .locals 0
    monitor-exit p0
    monitor-enter p0
    monitor-enter p0
    monitor-exit p0
    return-void
.end method

.method static report(Ljava/lang/Object;I)V
    .locals 1
    sget-object v0, Ljava/lang/System;->out:Ljava/io/PrintStream;
    invoke-virtual {v0, p1}, Ljava/io/PrintStream;->println(I)V
    invoke-static {p0}, Ljava/lang/Thread;->holdsLock(Ljava/lang/Object;)Z
    move-result p1
    invoke-virtual {v0, p1}, Ljava/io/PrintStream;->println(Z)V
    return-void
.end method

.method public static main([Ljava/lang/String;)V
    .locals 2
    const/4 v0, 1
    :again
    invoke-static {p0, v0}, LMain;->nested(Ljava/lang/Object;I)I
    move-result v1
    invoke-static {p0, v1}, LMain;->report(Ljava/lang/Object;I)V
    invoke-static {p0, v0}, LMain;->neighbours(Ljava/lang/Object;I)I
    move-result v1
    invoke-static {p0, v1}, LMain;->report(Ljava/lang/Object;I)V
    add-int/lit8 v0, v0, -1
    if-gez v0, :again
    invoke-static {p0}, LMain;->enterTwice(Ljava/lang/Object;)V
    monitor-exit p0
    invoke-static {p0, v0}, LMain;->report(Ljava/lang/Object;I)V
    monitor-exit p0
    :start
    invoke-static {p0}, LMain;->pause(Ljava/lang/Object;)V
    :end
    return-void
    .catch Ljava/lang/IllegalMonitorStateException; {:start .. :end} :refused
    :refused
    invoke-static {p0, v0}, LMain;->report(Ljava/lang/Object;I)V
    return-void
.end method
