fn main() -> std::process::ExitCode {
    potluck::run()
}
