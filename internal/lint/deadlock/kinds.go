package deadlock

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

const rbacGroup = "rbac.authorization.k8s.io/"

// readers has the kinds that are not searched for Pod templates.
var readers = map[health.GroupKind]func(r reader, root *yamlfile.Node){
	order.CRDKind: reader.readCRD,
	"apiextensions.crossplane.io/CompositeResourceDefinition": reader.readCompositeDefinition,
	"pkg.crossplane.io/Provider":                              reader.readProvider,
	"templates.gatekeeper.sh/ConstraintTemplate":              reader.readConstraintTemplate,
	"kro.run/ResourceGraphDefinition":                         reader.readGraphDefinition,

	argocd.ApplicationKind:    reader.readApplication,
	argocd.ApplicationSetKind: reader.readApplicationSet,
	argocd.ProjectKind:        reader.readProject,

	configMapKind:                         reader.readSettings,
	secretKind:                            reader.readSettings,
	"Endpoints":                           reader.readEndpoints,
	serviceKind:                           reader.readService,
	"apiregistration.k8s.io/APIService":   reader.readAPIService,
	"autoscaling/HorizontalPodAutoscaler": reader.readAutoscaler,
	"keda.sh/ScaledObject":                reader.readAutoscaler,
	claimKind:                             reader.readClaim,
	volumeKind:                            reader.readVolume,
	storageClassKind:                      reader.readStorageClass,
	rbacGroup + "Role":                    reader.readRole,
	rbacGroup + "ClusterRole":             reader.readRole,
	rbacGroup + "RoleBinding":             reader.readBinding,
	rbacGroup + "ClusterRoleBinding":      reader.readBinding,
	"cert-manager.io/Certificate":         reader.readCertificate,
	"cert-manager.io/Issuer":              reader.readIssuer,
	"external-secrets.io/ExternalSecret":  reader.readExternalSecret,
	"bitnami.com/SealedSecret":            reader.readSealedSecret,
	"gateway.networking.k8s.io/HTTPRoute": reader.readRoute,
	"gateway.networking.k8s.io/GRPCRoute": reader.readRoute,
	"gateway.networking.k8s.io/TLSRoute":  reader.readRoute,
	"gateway.networking.k8s.io/TCPRoute":  reader.readRoute,
	"gateway.networking.k8s.io/UDPRoute":  reader.readRoute,
	"networking.k8s.io/Ingress":           reader.readIngress,
}

// defaultClass stands for the name of the cluster's default StorageClass.
const defaultClass = "(default)"

func (r reader) readClaim(root *yamlfile.Node) {
	name := root.Get("metadata", "name")
	r.class = r.readStorage(root, r.Name, name)
	// This annotation is how the scheduler tells the provisioner of a consumer.
	if r.class != "" && !root.Get("metadata", "annotations", "volume.kubernetes.io/selected-node").Exists() {
		r.need(claimBeforeConsumer, consumer, name)
	}
}

// readStorage notes what a claim, or a template for one, needs to bind. It returns the class, or "" if no provisioner has a part.
func (r reader) readStorage(root *yamlfile.Node, name string, at *yamlfile.Node) string {
	if named := root.Get("spec", "volumeName"); named.Text() != "" {
		r.need(lateDependency, volumeKind, named)
		return ""
	}
	class := root.Get("spec", "storageClassName")
	wanted := &claim{class: strings.Clone(class.Text()), selector: pairsOf(root.Get("spec", "selector", "matchLabels"))}
	if class.IsNull() {
		wanted.class = defaultClass
		r.note(need{ref: r.refTo(storageClassKind, "", defaultClass)}, at)
	}
	r.need(lateDependency, storageClassKind, class)
	r.note(need{ref: r.refTo(volume, "", name), rule: lateDependency, claim: wanted}, at)
	return wanted.class
}

func (r reader) readVolume(root *yamlfile.Node) {
	r.class = strings.Clone(root.Get("spec", "storageClassName").Text())
	r.volumeLabels = pairsOf(root.Get("metadata", "labels"))
	if reserved := root.Get("spec", "claimRef"); reserved.Exists() {
		r.offer(r.refTo(volume, reserved.Get("namespace").Text(), reserved.Get("name").Text()), false)
	}
}

func (r reader) readStorageClass(root *yamlfile.Node) {
	r.bindsLate = root.Get("volumeBindingMode").Text() == "WaitForFirstConsumer"
	if root.Get("metadata", "annotations", "storageclass.kubernetes.io/is-default-class").Text() == "true" {
		r.offer(r.refTo(storageClassKind, "", defaultClass), false)
	}
}

func (r reader) readRole(root *yamlfile.Node) {
	var names []string
	writes := false
	for _, policy := range root.Get("rules").Items() {
		if !hasAny(policy.Get("resources"), "secrets", "*") {
			continue
		}
		writes = writes || hasAny(policy.Get("verbs"), "create", "update", "patch", "*")
		for _, name := range policy.Get("resourceNames").Items() {
			names = append(names, strings.Clone(name.Text()))
		}
	}
	if writes {
		r.writtenSecrets = names
	}
}

func hasAny(list *yamlfile.Node, wanted ...string) bool {
	return slices.ContainsFunc(list.Items(), func(item *yamlfile.Node) bool { return slices.Contains(wanted, item.Text()) })
}

func (r reader) readBinding(root *yamlfile.Node) {
	role := root.Get("roleRef")
	r.need(lateDependency, health.GroupKind(rbacGroup+role.Get("kind").Text()), role.Get("name"))
	// A binding has no status, so no check can see that its Role is missing.
	r.healthIgnoresNeeds = true
	for _, subject := range root.Get("subjects").Items() {
		if subject.Get("kind").Text() == string(accountKind) {
			r.offer(r.refTo(permission, subject.Get("namespace").Text(), subject.Get("name").Text()), false)
		}
	}
}

func (r reader) readCertificate(root *yamlfile.Node) {
	// By default cert-manager does not make the Certificate the owner of its Secret.
	r.offer(r.refTo(secretKind, "", root.Get("spec", "secretName").Text()), true)
	issuer := root.Get("spec", "issuerRef")
	kind := cmp.Or(issuer.Get("group").Text(), "cert-manager.io") + "/" + cmp.Or(issuer.Get("kind").Text(), "Issuer")
	r.need(lateDependency, health.GroupKind(kind), issuer.Get("name"))
}

func (r reader) readIssuer(root *yamlfile.Node) {
	r.need(lateDependency, secretKind, root.Get("spec", "ca", "secretName"))
}

func (r reader) readExternalSecret(root *yamlfile.Node) {
	store := root.Get("spec", "secretStoreRef")
	kind := "external-secrets.io/" + cmp.Or(store.Get("kind").Text(), "SecretStore")
	r.need(lateDependency, health.GroupKind(kind), store.Get("name"))

	target := root.Get("spec", "target")
	policy := cmp.Or(target.Get("creationPolicy").Text(), "Owner")
	makesSecret := policy != "Merge" && policy != "None" && !target.Get("manifest").Exists()
	if makesSecret {
		r.offer(r.refTo(secretKind, "", cmp.Or(target.Get("name").Text(), r.Name)), policy != "Owner")
	}
}

func (r reader) readSealedSecret(root *yamlfile.Node) {
	annotations := root.Get("spec", "template", "metadata", "annotations")
	hasNoOwner := annotations.Get("sealedsecrets.bitnami.com/skip-set-owner-references").Text() == "true"
	r.offer(r.refTo(secretKind, "", r.Name), hasNoOwner)
}

func (r reader) readService(root *yamlfile.Node) {
	r.offer(r.refTo(server, "", r.Name), false)
	r.selector, r.healthIgnoresNeeds = pairsOf(root.Get("spec", "selector")), true
	r.need(lateDependency, backend, root.Get("metadata", "name"))
	for _, port := range root.Get("spec", "ports").Items() {
		r.store = max(r.store, kinds.StoreAt(port.Get("port").Text()))
	}
}

func (r reader) readEndpoints(*yamlfile.Node) { r.offer(r.refTo(backend, "", r.Name), false) }

func (r reader) readAPIService(root *yamlfile.Node) {
	service := root.Get("spec", "service")
	r.needIn(service.Get("namespace").Text(), apiServiceBeforeBackend, server, service.Get("name"))
}

// readAutoscaler has KEDA's defaults. Kubernetes' own autoscaler must name the kind.
func (r reader) readAutoscaler(root *yamlfile.Node) {
	target := root.Get("spec", "scaleTargetRef")
	kind := health.GroupKindOf(map[string]any{
		"apiVersion": cmp.Or(target.Get("apiVersion").Text(), "apps/v1"), "kind": cmp.Or(target.Get("kind").Text(), "Deployment"),
	})
	r.need(autoscalerBeforeTarget, kind, target.Get("name"))
}

func (r reader) readRoute(root *yamlfile.Node) {
	conforms := doubt{condition: "the gateway reports the missing backend, as Gateway API requires"}
	for _, routeRule := range root.Get("spec", "rules").Items() {
		for _, target := range routeRule.Get("backendRefs").Items() {
			isService := target.Get("group").Text() == "" && cmp.Or(target.Get("kind").Text(), "Service") == "Service"
			if isService {
				r.needIn(target.Get("namespace").Text(), routeBeforeBackend, serviceKind, target.Get("name"), conforms)
			}
		}
	}
}

func (r reader) readIngress(root *yamlfile.Node) {
	waits := doubt{condition: "the ingress controller gives no address while a backend is missing", isWeak: true}
	r.need(routeBeforeBackend, serviceKind, root.Get("spec", "defaultBackend", "service", "name"), waits)
	for _, ingressRule := range root.Get("spec", "rules").Items() {
		for _, path := range ingressRule.Get("http", "paths").Items() {
			r.need(routeBeforeBackend, serviceKind, path.Get("backend", "service", "name"), waits)
		}
	}
}

// referenceField matches the names that operators give to a field which names one of these.
var referenceField = regexp.MustCompile(`(?i)(secret|configmap|serviceaccount)s?(name|ref|keyref|refs)?$`)

var referredKinds = map[string]health.GroupKind{"secret": secretKind, "configmap": configMapKind, "serviceaccount": accountKind}

// readReferences notes what the spec of a custom kind seems to name. That is no ground for a finding, but a cure brings it along.
func (r reader) readReferences(node *yamlfile.Node) {
	for _, child := range slices.Concat(node.Fields(), node.Items()) {
		key := cmp.Or(child.Key(), node.Key())
		name := child
		if child.IsMap() {
			name = child.Get("name")
		}
		if name.Text() != "" {
			if match := referenceField.FindStringSubmatch(key[max(0, len(key)-len("serviceAccountKeyRef")):]); match != nil {
				r.needIn(child.Get("namespace").Text(), noRule, referredKinds[strings.ToLower(match[1])], name)
			}
		}
		r.readReferences(child)
	}
}
