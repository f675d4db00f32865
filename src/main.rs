fn main() -> std::process::ExitCode {
    tickfall::main()
}
