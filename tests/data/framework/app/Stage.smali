.class public Lsecond/Stage;
.super Ljava/lang/Object;

.method public static name(Landroid/content/Context;)Ljava/lang/String;
    .registers 1
    invoke-virtual {p0}, Landroid/content/Context;->getPackageName()Ljava/lang/String;
    move-result-object p0
    return-object p0
.end method
