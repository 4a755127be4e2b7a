.class public LT;
.super Ljava/lang/Object;
.method public static f()I
.registers 1
const/4 v0, 5
if-nez v0, :fine
invoke-static {}, LT;->absent()V
return-void
:fine
return v0
.end method
