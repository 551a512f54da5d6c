package ibpf_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/cpnx/cpnx/ibpf"
)

func ExampleVerify() {
	ctx := context.Background()
	design, err := os.Open("../examples/delivery.ibpf.yaml")
	if err != nil {
		log.Fatal(err)
	}
	defer design.Close()
	net, err := ibpf.Read(ctx, design, ibpf.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	report, err := ibpf.Verify(ctx, net, ibpf.VerifyOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, result := range report.Configurations {
		fmt.Println(result.Name, "is", result.Verdict)
		for _, finding := range result.Findings {
			fmt.Println(" ", finding.Problems[0])
		}
	}
	// Output:
	// two-diners is safe
	// cheap-by-card is safe
	// cheap-by-voucher is vulnerable
	//   price is tainted, and Bank keeps it in BankStore
}
