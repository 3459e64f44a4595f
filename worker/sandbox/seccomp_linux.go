package sandbox

import (
	"encoding/binary"
	"fmt"
	"runtime"

	"golang.org/x/sys/unix"
)

// systemCallFilter returns a seccomp program that closes what no namespace does: the kernel's key rings, which
// hold the person's keys, and vsock, which leads from a virtual machine to its host. io_uring could open
// such a socket too, and so could the system calls of another architecture.
func systemCallFilter() ([]byte, error) {
	architecture, known := map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}[runtime.GOARCH]
	if !known {
		return nil, fmt.Errorf("there is no sandbox for %s processors", runtime.GOARCH)
	}
	// These are offsets in the kernel's struct seccomp_data, and the first number of x86's x32 calls.
	const callNumber, callArchitecture, firstArgument, x32 = 0, 4, 16, 0x40000000
	load := func(offset uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
	}
	// A jump skips so many instructions if its test holds, and so many if it does not.
	jump := func(test uint16, value uint32, ifSo, ifNot uint8) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jt: ifSo, Jf: ifNot}
	}
	refuse := unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)}
	allow := unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW}

	program := []unix.SockFilter{
		load(callArchitecture), jump(unix.BPF_JEQ, architecture, 1, 0), refuse,
		load(callNumber), jump(unix.BPF_JGE, x32, 0, 1), refuse,
	}
	for _, call := range []uint32{unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_IO_URING_SETUP} {
		program = append(program, jump(unix.BPF_JEQ, call, 0, 1), refuse)
	}
	program = append(program, jump(unix.BPF_JEQ, unix.SYS_SOCKET, 0, 3), load(firstArgument), jump(unix.BPF_JEQ, unix.AF_VSOCK, 0, 1), refuse, allow)
	return binary.Append(nil, binary.NativeEndian, program)
}
