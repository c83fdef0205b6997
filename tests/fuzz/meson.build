executable('fuzz', 'host.c', dependencies: [bind, lua], link_args: '-fsanitize=fuzzer')
