# schedule: compile,no-simplify,no-split-branches,validate
# A merge takes a new box and an object whose class, which lacks the box's field, only a later name of it shows.
.class public LMain;
.super Ljava/lang/Object;

.method public static run0(II)J
    .locals 2
    if-ltz p1, :text
    int-to-char v0, p1
    invoke-static {v0}, Ljava/lang/Character;->valueOf(C)Ljava/lang/Character;
    move-result-object v0
    goto :merge
    :text
    new-instance v0, Ljava/lang/Integer;
    invoke-direct {v0, p1}, Ljava/lang/Integer;-><init>(I)V
    :merge
    instance-of v1, v0, Ljava/lang/Integer;
    if-eqz v1, :done
    check-cast v0, Ljava/lang/Integer;
    invoke-virtual {v0}, Ljava/lang/Integer;->intValue()I
    move-result v1
    :done
    int-to-long v0, v1
    return-wide v0
.end method
