// Package argocdcm finds argocd-cm in a user's file, edits it there, and gives the
// health scripts that it holds.
//
// Teams keep argocd-cm in many forms: a ConfigMap or a patch to one, a
// kustomization, argo-helm values, an Application or a HelmRelease that installs
// Argo CD, or the operator's ArgoCD resource. [Find] and [One] give each as a
// [Source]: the keys that Argo CD would see, and where each is written. From there,
//
//   - [Source.Load] reads the customizations, and places any fault in the file;
//   - [Source.Edit] changes the file in its own form;
//   - [NewScripts] gives each [Script], which runs and knows its lines in the file.
//
// [ParseScripts] goes from a file's bytes to its scripts in one call.
//
// "The blob" is the key resource.customizations, which holds one YAML map for many
// kinds. Package argocd says what the keys mean, package lua runs the scripts, and
// package yamlfile keeps the rest of the file as it was.
package argocdcm
