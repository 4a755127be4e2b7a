# schedule: calls=29,trips=9000,recompiles=0,seed=579,validate
.class public interface abstract LI;
.super Ljava/lang/Object;

.class public LV;
.super Ljava/lang/Object;
.method public constructor <init>(ILV;)V
    .locals 0
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    iput p1, p0, LV;->number:I
    iput-object p2, p0, LV;->inner:LV;
    return-void
.end method

.class public final LW;
.super LV;
.field public final extra:I

.class public LA;
.super Ljava/lang/Object;
.field public f3:S
.field public volatile f4:Z
.method public constructor <init>(ILA;)V
.locals 1
invoke-direct {p0}, Ljava/lang/Object;-><init>()V
return-void
.end method
.class public LB;
.super LA;
.source "Fuzz.java"
.field public extra:I
.class public LMain;
.super Ljava/lang/Object;
.method public static run0(II)J
.locals 38
    const/16 v5, 2
    move/from16 v4, p0
    move/from16 v6, p1
    new-instance v7, LA;
    invoke-direct {v7}, LA;-><init>()V
    sget-object v8, LMain;->s1:LA;
    new-instance v13, LA;
    const v9, 0
    and-int/lit8 v10, v6, 4
    goto/16 :l5
    :l4
    new-instance v11, LB;
    invoke-direct {v11}, LA;-><init>()V
    move-object v7, v11
    :l5
    if-gt v10, v9, :l4
    const v23, 0
    move-object/from16 v0, v23
    move/from16 v30, v0
    const v31, 65664
    add-int v30, v30, v31
    move/from16 v0, v30
    iput-short v0, v7, LA;->f3:S
    int-to-long v0, v5
    move-wide/from16 v36, v0
    return-wide v36
.end method
