# schedule: calls=4,trips=150,recompiles=0,seed=926,no-simplify
.class public LA;
.super Ljava/lang/Object;
.field public f1:LA;
.class public LMain;
.super Ljava/lang/Object;
.field public static s1:LA;
.method public static run1(II)J
.locals 33
    const/16 v5, 2
    move/from16 v4, p0
    const v7, 0
    new-instance v16, LA;
    invoke-direct/range {v16 .. v16}, LA;-><init>()V
    const v9, 0
    and-int/lit8 v10, v7, 35
    :l7
    const v13, 0
    const v14, 2
    goto/16 :l13
    :l12
    :l17
    sput-object v16, LMain;->s1:LA;
    const v17, 0
    ushr-int/lit8 v18, v4, 2
    if-eqz v18, :l19
    aget v18, v17, v17
    :l19
    ushr-int/lit8 v19, v4, 3
    if-eqz v19, :l20
    aget-wide v21, v17, v17
    :l20
    :l22
    .catchall {:l17 .. :l22} :l15
    :l15
    sget-object v18, LMain;->s1:LA;
    move-object/from16 v0, v18
    iget-object v0, v0, LA;->f1:LA;
    move-object/from16 v17, v0
    if-eqz v17, :l23
    move-object/from16 v0, v17
    :l23
    add-int/lit8 v13, v13, 1
    :l13
    if-le v13, v14, :l12
    if-lt v9, v10, :l7
    int-to-long v0, v5
    move-wide/from16 v25, v0
    return-wide v25
.end method
