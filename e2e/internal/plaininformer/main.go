// Command plaininformer caches whole Jobs and Applications, as a controller does
// by default. It is the peer that hookhealth's memory is compared with.
package main

import (
	"fmt"
	"os"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/clientcmd"
)

func main() {
	config, err := clientcmd.BuildConfigFromFlags("", os.Args[1])
	if err != nil {
		panic(err)
	}
	applications := schema.GroupVersionResource{Group: "argoproj.io", Version: "v1alpha1", Resource: "applications"}
	jobs := informers.NewSharedInformerFactory(kubernetes.NewForConfigOrDie(config), 0).Batch().V1().Jobs().Informer()
	apps := dynamicinformer.NewDynamicSharedInformerFactory(dynamic.NewForConfigOrDie(config), 0).ForResource(applications).Informer()
	go jobs.Run(nil)
	go apps.Run(nil)
	cache.WaitForCacheSync(nil, jobs.HasSynced, apps.HasSynced)
	fmt.Println("synced")
	select {}
}
