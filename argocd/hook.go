package argocd

// HookFinalizer keeps a sync hook until Argo CD has read its result.
const HookFinalizer = "argocd.argoproj.io/hook-finalizer"
