# schedule: compile,recompiles=0,validate
.class public LA;
.super Ljava/lang/Object;
.class public LMain;
.super Ljava/lang/Object;
.field public static final ROOT:LA;
.field public static final ARRAY1:[I
.method static constructor <clinit>()V
.locals 1
new-instance v0, LA;
invoke-direct {v0}, LA;-><init>()V
sput-object v0, LMain;->ROOT:LA;
const/16 v0, 19
new-array v0, v0, [I
sput-object v0, LMain;->ARRAY1:[I
return-void
.end method
.method public static run0(II)J
.locals 59
    move/from16 v6, p1
    mul-int/lit8 v8, v6, 0
    const v20, 552350268
    move/from16 v0, v20
    int-to-double v0, v0
    move-wide/from16 v18, v0
    mul-int/lit8 v24, v6, 2
    move/from16 v45, v24
    add-int/lit8 v17, v45, 0
    move/from16 v51, v8
    sget-object v52, LMain;->ROOT:LA;
    const v10, 6
    sget-object v57, LMain;->ARRAY1:[I
    packed-switch v8, :l4
    goto/16 :l5
    :l4
    .packed-switch 2147483647 :l3 .end packed-switch
    :l3
    :l5
    move-object/from16 v9, v52
    monitor-enter v9
    move/from16 v35, v17
    move/from16 v36, v51
    move/from16 v37, v10
    move/from16 v38, v45
    monitor-exit v9
    fill-array-data v57, :l68
    goto/16 :l69
    :l68
    .array-data 4 107 -60 79 .end array-data
    :l69
    monitor-enter v9
    filled-new-array/range {v35 .. v38}, [I
    move-result-object v57
    invoke-static/range {v18 .. v19}, Ljava/lang/Double;->doubleToLongBits(D)J
    move-result-wide v12
    return-wide v12
.end method
