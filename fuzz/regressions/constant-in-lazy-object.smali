# schedule: compile,recompiles=0,seed=471,validate
.class public LA;
.super Ljava/lang/Object;
.field public final inner:LA;
.method public constructor <init>(ILA;)V
.locals 1
invoke-direct {p0}, Ljava/lang/Object;-><init>()V
iput-object p2, p0, LA;->inner:LA;
return-void
.end method
.class public LB;
.super LA;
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
.locals 31
    const/16 v5, 55
    move/from16 v6, p1
    mul-int/lit8 v9, v6, 57
    int-to-long v7, v9
    const v12, 2066030044
    new-instance v15, LA;
    invoke-direct {v15}, LA;-><init>()V
    sget-object v24, LMain;->ROOT:LA;
    xor-int/lit8 v17, v6, 0
    move/from16 v25, v17
    const v18, 199
    add-int v18, v6, v18
    sparse-switch v18, :l21
    goto/16 :l22
    :l21
    .sparse-switch -2 -> :l20 .end sparse-switch
    :l20
    add-int v5, v5, v18
    and-int/lit8 v14, v5, 4
    if-eqz v14, :l24
    new-instance v17, LA;
    move-object/from16 v21, v17
    move/from16 v22, v12
    move-object/from16 v23, v15
    invoke-direct/range {v21 .. v23}, LA;-><init>(ILA;)V
    move-object/from16 v15, v17
    goto/16 :l25
    :l24
    new-instance v14, LB;
    move-object/from16 v21, v14
    move/from16 v22, v12
    move-object/from16 v23, v24
    invoke-direct/range {v21 .. v23}, LB;-><init>(ILA;)V
    move-object v15, v14
    :l25
    :l22
    move-object/from16 v23, v15
    and-int/lit8 v17, v25, 2
    ushr-long v10, v7, v17
    ushr-long v29, v10, v9
    return-wide v29
.end method
