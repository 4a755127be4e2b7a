# It completes the built-in class, which keeps what it declares or inherits.
.class public Landroid/app/Activity;
.super Landroid/view/ContextThemeWrapper;

.field private mTitle:Ljava/lang/String;

.method public getPackageName()Ljava/lang/String;
    .registers 1
    const-string p0, "the framework's own"
    return-object p0
.end method

.method public getOpPackageName()Ljava/lang/String;
    .registers 1
    invoke-virtual {p0}, Landroid/app/Activity;->getPackageName()Ljava/lang/String;
    move-result-object p0
    return-object p0
.end method

.method public getTitle()Ljava/lang/String;
    .registers 1
    iget-object p0, p0, Landroid/app/Activity;->mTitle:Ljava/lang/String;
    return-object p0
.end method
