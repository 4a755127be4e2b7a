# schedule: compile,recompiles=2,validate
.class public interface abstract LI;
.super Ljava/lang/Object;

.class public final LD;
.super Ljava/lang/Object;
.implements LI;
.method public static descend(LA;I)I
    .locals 1
    if-lez p1, :bottom
    new-instance v0, LA;
    :bottom
    iget v0, p0, LA;->f0:I
    add-int/2addr v0, p1
    return v0
.end method

.class public LA;
.super Ljava/lang/Object;
.source "Fuzz.java"
.implements LI;
.implements Ljava/lang/Cloneable;
.field public final fixed:I
.field public final inner:LA;
.field public f0:I
.field public f1:LA;
.field public f2:I
.method public constructor <init>(ILA;)V
.locals 1
invoke-direct {p0}, Ljava/lang/Object;-><init>()V
const/16 v0, 300
iput v0, p0, LA;->fixed:I
iput-object p2, p0, LA;->inner:LA;
return-void
.end method
.class public LB;
.super LA;
.source "Fuzz.java"
.field public extra:I
.class public LMain;
.super Ljava/lang/Object;
.source "Fuzz.java"
.field public static final ROOT:LA;
.field public static kept:Ljava/lang/Object;
.field public static s0:I
.method static constructor <clinit>()V
.locals 1
new-instance v0, LA;
invoke-direct {v0}, LA;-><init>()V
return-void
.end method
.method public static help0(IILA;)I
.locals 8
    const/16 v5, 59
    return v5
.end method
.method public static run1(II)J
.locals 38
    const/16 v5, 71
    move/from16 v4, p0
    move/from16 v6, p1
    const v7, 9
    new-array v8, v7, [Ljava/lang/Object;
    new-instance v22, LA;
    invoke-direct/range {v22 .. v22}, LA;-><init>()V
    new-instance v27, LA;
    invoke-direct/range {v27 .. v27}, LA;-><init>()V
    new-instance v30, LA;
    invoke-direct/range {v30 .. v30}, LA;-><init>()V
    add-int/lit8 v18, v6, 9
    move/from16 v31, v18
    sget-object v32, LMain;->ARRAY0:[Ljava/lang/Object;
    const/16 v33, 0
    const-wide v36, -8515269912319147754L
    move-object v7, v8
    array-length v9, v7
    const v10, 0
    add-int/lit8 v11, v9, 0
    :l6
    if-ge v10, v11, :l5
    new-instance v19, LB;
    move-object/from16 v23, v19
    move/from16 v24, v10
    move-object/from16 v25, v22
    invoke-direct/range {v23 .. v25}, LB;-><init>(ILA;)V
    move-object/from16 v30, v19
    .line 19
    move/from16 v23, v4
    add-int/lit8 v10, v10, 1
    goto/16 :l6
    :l5
    ushr-int/lit8 v19, v4, 11
    and-int/lit8 v19, v19, 1
    if-eqz v19, :l29
    new-instance v7, LA;
    move-object/from16 v23, v7
    move/from16 v24, v6
    move-object/from16 v25, v30
    invoke-direct/range {v23 .. v25}, LA;-><init>(ILA;)V
    move-object/from16 v22, v7
    :l29
    move-object/from16 v0, v22
    iget v0, v0, LA;->f2:I
    move/from16 v29, v0
    mul-int/lit8 v5, v5, 31
    add-int v5, v5, v29
    move-object/from16 v0, v30
    int-to-long v0, v5
    move-wide/from16 v34, v0
    add-long v34, v34, v36
    return-wide v34
.end method
