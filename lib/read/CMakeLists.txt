animbus_layer(USES model PRIVATE yaml-cpp::yaml-cpp utf8proc::utf8proc Iconv::Iconv)
