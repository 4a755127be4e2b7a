# schedule: calls=30,trips=10,recompiles=1,seed=868,validate
.class public LV;
.super Ljava/lang/Object;
.field public final number:I
.method public constructor <init>(ILV;)V
    .locals 0
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
.class public final LW;
.super LV;
.field public final extra:I
.class public LMain;
.super Ljava/lang/Object;
.method public static run0(II)J
.locals 36
    const/16 v5, 24
    const v11, 17
    new-array v10, v11, [J
    const v17, 0
    new-instance v11, LV;
    move-object/from16 v18, v11
    move/from16 v19, v5
    move-object/from16 v20, v17
    invoke-direct/range {v18 .. v20}, LV;-><init>(ILV;)V
    move-object v8, v11
    const v21, 0
    new-instance v11, LV;
    move-object/from16 v18, v11
    invoke-direct/range {v18 .. v20}, LV;-><init>(ILV;)V
    move-object v9, v11
    and-int/lit8 v11, v5, 17
    goto/16 :l19
    :l18
    const/16 v9, 0
    new-instance v17, LW;
    move-object/from16 v18, v17
    invoke-direct/range {v18 .. v20}, LW;-><init>(ILV;)V
    move-object/from16 v8, v17
    add-int/lit8 v21, v21, 1
    :l19
    move/from16 v0, v21
    if-le v0, v11, :l18
    move-object/from16 v22, v8
    move-object/from16 v0, v22
    instance-of v11, v0, LW;
    if-eqz v11, :l29
    iget v11, v0, LW;->extra:I
    add-int v5, v5, v11
    :l29
    iget v0, v9, LV;->number:I
    mul-int/lit8 v5, v5, 31
    const v8, 17
    aget-wide v30, v10, v8
    return-wide v30
.end method
