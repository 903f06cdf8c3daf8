package deadlock

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

const rbacGroup = "rbac.authorization.k8s.io/"

// readers has the kinds that are not searched for Pod templates.
var readers = map[health.GroupKind]func(r reader, root *yamlfile.Node){
	order.CRDKind:                         func(reader, *yamlfile.Node) {},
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
	class := root.Get("spec", "storageClassName")
	volume := root.Get("spec", "volumeName")
	r.need(lateDependency, volumeKind, volume)
	// A claim that names its volume, or asks for no class, binds without a provisioner or a Pod.
	if volume.Text() != "" || (!class.IsNull() && class.Text() == "") {
		return
	}
	r.class = cmp.Or(strings.Clone(class.Text()), defaultClass)
	r.need(lateDependency, storageClassKind, class)
	// This annotation is how the scheduler tells the provisioner of a consumer.
	if !root.Get("metadata", "annotations", "volume.kubernetes.io/selected-node").Exists() {
		r.need(claimBeforeConsumer, consumer, root.Get("metadata", "name"))
	}
}

// readVolume counts a volume that is reserved for a claim as its consumer, since that binds it too.
func (r reader) readVolume(root *yamlfile.Node) {
	claim := root.Get("spec", "claimRef")
	if claim.Exists() {
		r.offer(r.refTo(consumer, claim.Get("namespace").Text(), claim.Get("name").Text()), false)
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

func (r reader) readRoute(root *yamlfile.Node) {
	conforms := doubt{condition: "the gateway reports the missing backend, as Gateway API requires"}
	for _, routeRule := range root.Get("spec", "rules").Items() {
		for _, backend := range routeRule.Get("backendRefs").Items() {
			isService := backend.Get("group").Text() == "" && cmp.Or(backend.Get("kind").Text(), "Service") == "Service"
			if isService {
				r.needIn(backend.Get("namespace").Text(), routeBeforeBackend, serviceKind, backend.Get("name"), conforms)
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
