// SPDX-License-Identifier: Apache-2.0
pragma solidity 0.8.30;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";

interface UniswapV2Pair {
    function token0() external view returns (address);
    function getReserves() external view returns (uint112, uint112, uint32);
    function swap(uint256 out0, uint256 out1, address to, bytes calldata data) external;
}

/// Puts several token movements into one transaction. Anyone can spend what is approved to it.
contract Router {
    function passThrough(IERC20 token, address from, address wallet, address to, uint256 received, uint256 passedOn)
        external
    {
        require(token.transferFrom(from, wallet, received));
        require(token.transferFrom(wallet, to, passedOn));
    }

    /// As with Uniswap's own routers, the token goes from the caller straight to the pair.
    function swap(IERC20 token, UniswapV2Pair pair, uint256 amount) external {
        (uint256 reserve0, uint256 reserve1,) = pair.getReserves();
        require(token.transferFrom(msg.sender, address(pair), amount));
        if (pair.token0() == address(token)) {
            pair.swap(0, proceeds(amount, reserve0, reserve1), msg.sender, "");
        } else {
            pair.swap(proceeds(amount, reserve1, reserve0), 0, msg.sender, "");
        }
    }

    /// The constant product, after the pair's fee of 0.3%.
    function proceeds(uint256 amount, uint256 sold, uint256 bought) private pure returns (uint256) {
        return (amount * 997 * bought) / (sold * 1000 + amount * 997);
    }
}
