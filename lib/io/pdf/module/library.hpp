// qpdf's headers.
#pragma once

#include <qpdf/DLL.h>

#include <vector>

// Up to 11.3, qpdf has a private vector of a class that is not yet complete, which Clang refuses in C++20.
// Nothing here makes or touches one.
#if defined(__clang__) && QPDF_MAJOR_VERSION == 11 && QPDF_MINOR_VERSION <= 3
class JSON;
template <>
class std::vector<JSON> {};
#endif

#include <qpdf/InputSource.hh>
#include <qpdf/Pipeline.hh>
#include <qpdf/QPDF.hh>
#include <qpdf/QPDFCryptoProvider.hh>
#include <qpdf/QPDFExc.hh>
#include <qpdf/QPDFObjectHandle.hh>
#include <qpdf/QUtil.hh>
