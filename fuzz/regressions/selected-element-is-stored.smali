# schedule: calls=30,trips=1000,recompiles=0,seed=187,inline-none,validate
.class public LA;
.super Ljava/lang/Object;
.field public f4:B
.class public LMain;
.super Ljava/lang/Object;
.method public static run0(II)J
.locals 46
    move/from16 v4, p0
    move/from16 v6, p1
    new-instance v9, LA;
    invoke-direct {v9}, LA;-><init>()V
    const-wide v15, 8589934593L
    const v12, 3
    new-array v11, v12, [Z
    const v13, 2
    aput-boolean v6, v11, v13
    ushr-int/lit8 v13, v4, 5
    aget-boolean v25, v11, v13
    move/from16 v26, v25
    move/from16 v0, v26
    iput-byte v0, v9, LA;->f4:B
    ushr-long v42, v15, v12
    return-wide v42
.end method
