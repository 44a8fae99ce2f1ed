//! IPADIC, embedded in the binary. `load` borrows it in place.

lindera_dictionary::embedded_dictionary!("/ipadic", IpadicLoader);
