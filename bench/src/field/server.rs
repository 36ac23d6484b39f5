//! The shop of `bench/field`, running, and its customers.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::lab::{Lab, fetch_jars, project};
use crate::random::Random;

const LIBRARIES: [&str; 3] = [
    "org.apache.tomcat.embed:tomcat-embed-core:11.0.29",
    "com.h2database:h2:2.5.252",
    "tools.jackson.core:jackson-databind:3.3.0",
];
const HEAP: [&str; 3] = ["-Xms128m", "-Xmx128m", "-XX:+AlwaysPreTouch"];
const CONNECTIONS: usize = 4;
const LEARNED_REQUESTS: u64 = 20_000;

/// With a model of two lives.
pub struct Shop {
    pub lab: Lab,
    class_path: String,
}

pub struct Server {
    process: Child,
    connections: Vec<Customer>,
}

struct Customer {
    stream: BufReader<TcpStream>,
    random: Random,
}

impl Shop {
    /// `settings` are the JVM's, while it is learned.
    pub fn learned(settings: &[&str]) -> Result<Shop> {
        let (lab, jars) = (Lab::on_jdk(25)?, fetch_jars(&LIBRARIES)?);
        let sources = fs::read_dir(project("bench/field/shop"))?.map(|entry| Ok(entry?.path()));
        lab.compile_all(&sources.collect::<Result<Vec<_>>>()?, &jars)?;
        fs::create_dir_all(lab.path("webapp/WEB-INF"))?;
        fs::rename(lab.path("classes"), lab.path("webapp/WEB-INF/classes"))?;
        lab.compile(&project("bench/field/Server.java"), &jars)?;
        let shop = Shop { lab, class_path: jars + ":classes" };
        for seed in [1, 2] {
            let agent = shop.lab.agent(&["--mode", "learn", "--include", "shop.*"])?;
            let mut server = shop.start(&[&[&*agent], settings].concat(), seed)?;
            server.serve(LEARNED_REQUESTS, None)?;
            server.stop()?;
        }
        Ok(shop)
    }

    pub fn start(&self, settings: &[&str], seed: u64) -> Result<Server> {
        let java = self.lab.tool("java");
        let mut command =
            self.lab.command(&[&[&*java][..], &HEAP, settings, &["-cp", &self.class_path, "Server"]].concat());
        let process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut server = Server { process, connections: Vec::new() };
        let port: u16 = server.answer()?.parse()?;
        for number in 0..CONNECTIONS {
            let stream = TcpStream::connect(("127.0.0.1", port))?;
            stream.set_nodelay(true)?;
            server
                .connections
                .push(Customer { stream: BufReader::new(stream), random: Random(seed << 8 | number as u64) });
        }
        Ok(server)
    }
}

impl Server {
    /// At so many requests a second, or as fast as they are answered.
    pub fn serve(&mut self, requests: u64, rate: Option<f64>) -> Result<()> {
        let start = Instant::now();
        let shop = move |(number, customer): (u64, &mut Customer)| {
            (number..requests).step_by(CONNECTIONS).try_for_each(|request| {
                let due = rate.map_or(Duration::ZERO, |rate| Duration::from_secs_f64(request as f64 / rate));
                std::thread::sleep(due.saturating_sub(start.elapsed()));
                customer.shop()
            })
        };
        std::thread::scope(|scope| {
            let customers: Vec<_> =
                (0..).zip(&mut self.connections).map(|each| scope.spawn(move || shop(each))).collect();
            customers.into_iter().try_for_each(|customer| customer.join().expect("a customer does not panic"))
        })
    }

    pub fn inject_fault(&mut self) -> Result<()> {
        self.connections[0].request("/fault", "")
    }

    pub fn ask(&mut self, line: &str) -> Result<String> {
        writeln!(self.process.stdin.as_mut().context("it has no input")?, "{line}")?;
        self.answer()
    }

    pub fn signal(&self, signal: i32) {
        // SAFETY: it takes no pointer.
        unsafe { libc::kill(self.process.id() as i32, signal) };
    }

    pub fn cpu_seconds(&self) -> f64 {
        let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
        // SAFETY: both pointers are to locals.
        unsafe {
            libc::clock_getcpuclockid(self.process.id() as i32, &mut clock);
            libc::clock_gettime(clock, &mut time);
        }
        time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
    }

    pub fn resident_megabytes(&self) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let kilobytes =
            status.split_whitespace().skip_while(|word| *word != "VmRSS:").nth(1).context("it has ended")?;
        Ok(kilobytes.parse::<f64>()? * 1024.0 / 1e6)
    }

    pub fn stop(mut self) -> Result<()> {
        ensure!(self.process.wait()?.success(), "the server failed");
        Ok(())
    }

    fn answer(&mut self) -> Result<String> {
        let mut line = String::new();
        BufReader::new(self.process.stdout.as_mut().context("it has no output")?).read_line(&mut line)?;
        Ok(line.trim().to_owned())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        drop(self.process.kill().and_then(|()| self.process.wait()));
    }
}

impl Customer {
    /// Some products do not exist.
    fn shop(&mut self) -> Result<()> {
        let random = &mut self.random;
        let (product, customer) = (1 + random.below(1020), format!("customer{}", random.below(400)));
        let (path, body) = match random.below(1000) {
            0..450 => (format!("/product/{product}"), String::new()),
            450..650 => (format!("/category/c{}", random.below(103)), String::new()),
            650..750 => (format!("/history/{customer}"), String::new()),
            750..998 => {
                let lines = (0..1 + random.below(5))
                    .map(|_| serde_json::json!({ "product": 1 + random.below(1000), "units": 1 + random.below(6) }));
                (
                    "/order".to_owned(),
                    serde_json::json!({ "customer": customer, "lines": Vec::from_iter(lines) }).to_string(),
                )
            }
            _ => (format!("/refund/{}", 1 + random.below(1000)), String::new()),
        };
        self.request(&path, &body)
    }

    fn request(&mut self, path: &str, body: &str) -> Result<()> {
        let verb = if body.is_empty() { "GET" } else { "POST" };
        let request =
            format!("{verb} {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        self.stream.get_mut().write_all(request.as_bytes())?;
        let mut head = String::new();
        while self.stream.read_line(&mut head)? > 2 {}
        ensure!(matches!(head.split(' ').nth(1), Some("200" | "404")), "{path} gave {head}");
        let length = head.lines().find_map(|line| line.strip_prefix("Content-Length: ")).context("no length came")?;
        Ok(self.stream.read_exact(&mut vec![0; length.parse()?])?)
    }
}
