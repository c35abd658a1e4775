package salt

import (
	"strings"

	"k8s-pillar-ls/analysis/internal/model"
)

const clusterTree = "cluster"

// SplitClusterClass returns the cluster that a class's name starts with, and the rest with its dot.
// Both are empty for any other class.
func SplitClusterClass(class string) (cluster, rest string) {
	below, inClusters := strings.CutPrefix(class, clusterTree+".")
	if !inClusters {
		return "", ""
	}
	cluster, _, _ = strings.Cut(below, ".")
	return cluster, below[len(cluster):]
}

// ClusterClass is the inverse of SplitClusterClass.
func ClusterClass(cluster, rest string) string { return clusterTree + "." + cluster + rest }

// ClusterOfFile returns the cluster in whose folder a file lies, or "". file may be nil.
func ClusterOfFile(file *model.File) string {
	if file == nil || file.Role != model.ClassFile {
		return ""
	}
	below, inClusters := strings.CutPrefix(file.Relative, clusterTree+"/")
	if folder, _, inFolder := strings.Cut(below, "/"); inClusters && inFolder {
		return folder
	}
	return ""
}

// IsVariantOf reports whether a cluster is named as one that builds on another, as prod-gpu is for prod.
func IsVariantOf(cluster, base string) bool {
	return strings.HasPrefix(cluster, base+"-") || strings.HasPrefix(cluster, base+"_")
}
