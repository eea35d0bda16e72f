//! Which addresses a user's file may lead to. The engine and its hosts apply the same rule.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    str::FromStr,
    sync::LazyLock,
};

use cauce_locale::{Phrase, phrase};
use ipnet::IpNet;
use url::{Host, Url};

/// IPv4 ranges that are not the public internet, from IANA's special-purpose registry.
const SPECIAL_V4: &str = "0.0.0.0/8, 10.0.0.0/8, 100.64.0.0/10, 127.0.0.0/8, 169.254.0.0/16, \
    172.16.0.0/12, 192.0.0.0/24, 192.0.2.0/24, 192.168.0.0/16, 198.18.0.0/15, 198.51.100.0/24, \
    203.0.113.0/24, 224.0.0.0/3";

static SPECIAL: LazyLock<Network> = LazyLock::new(|| SPECIAL_V4.parse().unwrap_or_default());

/// The addresses that tools and models may reach: public ones, and the ranges the operator adds.
///
/// Only the host knows what a name resolves to, so it must ask [`Network::allows`] about that too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Network(Vec<IpNet>);

impl Network {
    pub fn allows(&self, address: IpAddr) -> bool {
        let address = match address {
            IpAddr::V6(address) => embedded_v4(address).map_or(address.into(), IpAddr::V4),
            plain => plain,
        };
        let public = match address {
            IpAddr::V4(_) => !SPECIAL.lists(address),
            IpAddr::V6(address) => match address.segments() {
                [0x2001, 0..0x200 | 0xdb8, ..] => false,
                [first, ..] => (0x2000..0x3fff).contains(&first),
            },
        };
        public || self.lists(address)
    }

    /// Refuses a URL that names a forbidden address outright.
    pub fn check(&self, url: &Url) -> Result<(), Phrase> {
        let address = match url.host() {
            Some(Host::Ipv4(address)) => address.into(),
            Some(Host::Ipv6(address)) => address.into(),
            Some(Host::Domain(name)) if is_localhost(name) => Ipv4Addr::LOCALHOST.into(),
            _ => return Ok(()),
        };
        if self.allows(address) { Ok(()) } else { Err(Self::refusal(address)) }
    }

    pub fn refusal(address: IpAddr) -> Phrase {
        phrase!(
            "{address} is a private address; allow it with --allow-net {address}",
            "{address} es una dirección privada; permítela con --allow-net {address}"
        )
    }

    fn lists(&self, address: IpAddr) -> bool {
        self.0.iter().any(|range| range.contains(&address))
    }
}

fn is_localhost(name: &str) -> bool {
    name.trim_end_matches('.').rsplit('.').next() == Some("localhost")
}

/// The IPv4 address that a mapped, NAT64 or 6to4 address leads to.
fn embedded_v4(address: Ipv6Addr) -> Option<Ipv4Addr> {
    match address.segments() {
        [0, 0, 0, 0, 0, 0xffff, high, low]
        | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
        | [0x2002, high, low, ..] => Some((u32::from(high) << 16 | u32::from(low)).into()),
        _ => None,
    }
}

/// Reads addresses and CIDR ranges, separated by commas or spaces.
impl FromStr for Network {
    type Err = Phrase;

    fn from_str(list: &str) -> Result<Self, Phrase> {
        let range = |text: &str| {
            let range = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
            range.map_err(|_| {
                phrase!(
                    "`{text}` is not a range like 10.0.0.0/8",
                    "`{text}` no es un rango como 10.0.0.0/8"
                )
            })
        };
        let ranges = list.split([',', ' ']).filter(|text| !text.is_empty());
        ranges.map(range).collect::<Result<_, _>>().map(Self)
    }
}
