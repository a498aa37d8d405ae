//! What ranks send each other. All of them run one program on one kind of machine, so numbers go as they are.

use motes_core::glam::DVec3;
use motes_core::granular::Key;
use motes_core::{Body, ContactSpring, Event, EventKind, Progress, Vector};

/// Values in a row, which are taken in the order in which they were put.
#[derive(Clone, Debug, Default)]
pub struct Parcel {
    bytes: Vec<u8>,
    taken: usize,
}

/// A value that can go in a [`Parcel`].
pub trait Item: Sized {
    /// Adds it at the end.
    fn put(&self, parcel: &mut Parcel);
    /// Takes it from the front.
    fn take(parcel: &mut Parcel) -> Self;
}

impl Parcel {
    /// One that holds a value.
    pub fn of(item: &impl Item) -> Self {
        let mut parcel = Self::default();
        parcel.put(item);
        parcel
    }

    /// Adds a value at the end.
    #[inline]
    pub fn put(&mut self, item: &impl Item) {
        item.put(self);
    }

    /// Takes the next value.
    #[inline]
    pub fn take<I: Item>(&mut self) -> I {
        I::take(self)
    }

    /// Takes all that are left.
    pub fn rest<I: Item>(mut self) -> impl Iterator<Item = I> {
        std::iter::from_fn(move || (!self.is_spent()).then(|| self.take()))
    }

    /// Whether all have been taken.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.taken == self.bytes.len()
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    #[inline]
    fn take_bytes(&mut self, count: usize) -> &[u8] {
        self.taken += count;
        &self.bytes[self.taken - count..self.taken]
    }
}

impl From<Vec<u8>> for Parcel {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes, taken: 0 }
    }
}

impl<I: Item> FromIterator<I> for Parcel {
    fn from_iter<All: IntoIterator<Item = I>>(items: All) -> Self {
        let mut parcel = Self::default();
        items.into_iter().for_each(|item| parcel.put(&item));
        parcel
    }
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Item for $number {
            #[inline]
            fn put(&self, parcel: &mut Parcel) {
                parcel.bytes.extend_from_slice(&self.to_ne_bytes());
            }
            #[inline]
            fn take(parcel: &mut Parcel) -> Self {
                Self::from_ne_bytes(parcel.take_bytes(size_of::<Self>()).as_chunks().0[0])
            }
        }
    )*};
}

numbers!(u8 u32 u64 usize f32 f64);

macro_rules! tuples {
    ($(($($type:ident $place:tt),*))*) => {$(
        impl<$($type: Item),*> Item for ($($type,)*) {
            #[inline]
            fn put(&self, parcel: &mut Parcel) {
                $(parcel.put(&self.$place);)*
            }
            #[inline]
            fn take(parcel: &mut Parcel) -> Self {
                ($(parcel.take::<$type>(),)*)
            }
        }
    )*};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, E 3));

/// A type that goes as another, to which it converts and back.
macro_rules! sent_as {
    ($type:ty, $sent:ty, |$own:ident| $there:expr, |$other:pat_param| $back:expr) => {
        impl Item for $type {
            #[inline]
            fn put(&self, parcel: &mut Parcel) {
                let $own = self;
                <$sent>::put(&$there, parcel);
            }
            #[inline]
            fn take(parcel: &mut Parcel) -> Self {
                let $other = parcel.take::<$sent>();
                $back
            }
        }
    };
}

sent_as!(bool, u8, |flag| u8::from(*flag), |byte| byte != 0);
sent_as!(DVec3, [f64; 3], |vector| vector.to_array(), |array| array.into());
sent_as!(String, Vec<u8>, |text| text.as_bytes().to_vec(), |bytes| String::from_utf8_lossy(&bytes).into());
sent_as!(
    Event,
    (u64, bool, [u32; 2], f64),
    |event| (event.step, event.kind == EventKind::Merge, event.ids, event.speed),
    |(step, merges, ids, speed)| {
        Event::new(step, if merges { EventKind::Merge } else { EventKind::Impact }, ids, speed)
    }
);
sent_as!(
    ContactSpring,
    ([u32; 3], [DVec3; 2]),
    |spring| {
        let Key { body, class, partner } = Key::new(spring.body, spring.partner);
        ([body, class, partner], [spring.shear, spring.roll])
    },
    |([body, class, partner], stretches)| {
        let partner = Key { body, class, partner }.to_partner().expect("it was made from a partner");
        let mut spring = ContactSpring::new(body, partner);
        [spring.shear, spring.roll] = stretches;
        spring
    }
);
sent_as!(Progress, [u64; Progress::WORDS], |progress| progress.to_words(), |words| Progress::from_words(
    words
));

/// The zeros at the end are left out, which for dust is over half.
impl Item for Body {
    #[inline]
    fn put(&self, parcel: &mut Parcel) {
        let words = self.to_words();
        let used = words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        parcel.put(&(used as u8));
        parcel.bytes.extend_from_slice(words.map(u64::to_ne_bytes)[..used].as_flattened());
    }

    #[inline]
    fn take(parcel: &mut Parcel) -> Self {
        let (mut words, length) = ([[0; 8]; Body::WORDS], 8 * usize::from(parcel.take::<u8>()));
        words.as_flattened_mut()[..length].copy_from_slice(parcel.take_bytes(length));
        Self::from_words(words.map(u64::from_ne_bytes))
    }
}

impl<I: Item, const N: usize> Item for [I; N] {
    #[inline]
    fn put(&self, parcel: &mut Parcel) {
        self.iter().for_each(|item| parcel.put(item));
    }

    #[inline]
    fn take(parcel: &mut Parcel) -> Self {
        std::array::from_fn(|_| parcel.take())
    }
}

impl<T: Item, const D: usize> Item for Vector<T, D> {
    #[inline]
    fn put(&self, parcel: &mut Parcel) {
        parcel.put(&self.0);
    }

    #[inline]
    fn take(parcel: &mut Parcel) -> Self {
        Self(parcel.take())
    }
}

impl<I: Item> Item for Option<I> {
    fn put(&self, parcel: &mut Parcel) {
        parcel.put(&self.is_some());
        self.iter().for_each(|item| parcel.put(item));
    }

    fn take(parcel: &mut Parcel) -> Self {
        parcel.take::<bool>().then(|| parcel.take())
    }
}

impl<I: Item> Item for Vec<I> {
    fn put(&self, parcel: &mut Parcel) {
        parcel.put(&self.len());
        self.iter().for_each(|item| parcel.put(item));
    }

    fn take(parcel: &mut Parcel) -> Self {
        (0..parcel.take::<usize>()).map(|_| parcel.take()).collect()
    }
}
