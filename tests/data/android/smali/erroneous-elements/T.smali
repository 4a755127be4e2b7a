.class public LT;
.super Ljava/lang/Object;
.method public static f()I
.registers 1
const/4 v0, 3
new-array v0, v0, [LWrong;
array-length v0, v0
:try
sget v0, LWrong;->x:I
:end
return v0
.catch Ljava/lang/LinkageError; {:try .. :end} :end
.end method

.class public LWrong;
.super Ljava/lang/Object;
.field public static x:I
.method public notify()V
.registers 1
return-void
.end method
