# schedule: compile,recompiles=0,throw,deopt,seed=617,validate
# Entered mid-loop, two loops are unswitched at once. The first computes the second's test, which becomes a phi.
.class public LA;
.super Ljava/lang/Object;
.field public f1:LA;
.class public LMain;
.super Ljava/lang/Object;
.field public static final ROOT:LA;
.method static constructor <clinit>()V
.locals 1
new-instance v0, LA;
invoke-direct {v0}, LA;-><init>()V
sput-object v0, LMain;->ROOT:LA;
return-void
.end method
.method public static run0(II)J
.locals 34
    const/16 v5, 13
    sget-object v16, LMain;->ROOT:LA;
    const v10, 5
    move-object/from16 v26, v16
    add-int/lit8 v14, v10, -1
    const v11, 0
    div-int/lit8 v13, v14, 2
    :l29
    if-lt v13, v11, :l28
    const v23, 0
    const v24, 6
    :l34
    move-object/from16 v0, v26
    iget-object v0, v0, LA;->f1:LA;
    move-object/from16 v25, v0
    move-object/from16 v0, v16
    move-object/from16 v2, v25
    if-eq v0, v2, :l38
    mul-int/lit8 v5, v5, 31
    :l38
    add-int/lit8 v24, v24, -1
    move/from16 v0, v23
    move/from16 v2, v24
    if-lt v0, v2, :l34
    add-int/lit8 v11, v11, 1
    goto/16 :l29
    :l28
    const v27, 0
    invoke-static/range {v27 .. v27}, Ljava/lang/Float;->floatToIntBits(F)I
    int-to-long v0, v5
    move-wide/from16 v30, v0
    return-wide v30
.end method
